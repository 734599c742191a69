# Turns each option and command of a --help text into a line for `shell`, which is zsh or fish.
# `program` and `command` say whose help it is.

function quoted(text) {
    gsub(/'/, "'\\''", text)
    return "'" text "'"
}

# The values that a description lists at its end, as in "The layer: instr, sample or probe".
function choicesIn(text) {
    gsub(/ \([^)]*\)/, "", text)
    sub(/.*: /, "", text)
    if (text !~ /^[a-z0-9-]+((, | or )[a-z0-9-]+)+$/)
        return ""
    gsub(/, | or /, " ", text)
    return text
}

function printForZsh(name, type, text,    choices) {
    if (name !~ /^-/) {
        print "commands+=(" quoted(name ":" text) ")"
        return
    }
    choices = choicesIn(text)
    gsub(/[][]/, "\\\\&", text)
    gsub(/:/, "\\:", type)
    if (type == "")
        print "specs+=(" quoted(name "[" text "]") ")"
    else
        print "specs+=(" quoted("*" name (name ~ /^--/ ? "=" : "+") "[" text "]:" type ":" \
            (choices == "" ? "_files" : "(" choices ")")) ")"
}

function printForFish(name, type, text,    line, choices) {
    line = "complete -c " program
    if (command != "")
        line = line " -n " quoted("__fish_seen_subcommand_from " command)
    else if (program == "pgolens")
        line = line " -n __fish_use_subcommand"
    if (!sub(/^--/, "-l ", name) && !sub(/^-/, "-s ", name))
        name = "-f -a " name
    choices = choicesIn(text)
    if (type != "")
        name = name (choices == "" ? " -r" : " -x -a " quoted(choices))
    print line " " name " -d " quoted(text)
}

function printEntry(tag, text,    words, names, count, type, i) {
    split(tag, words, " ")
    type = words[2] ~ /^(Excludes:|Needs:|REQUIRED)$/ ? "" : words[2]
    sub(/=.*/, "", type)
    count = split(words[1], names, ",")
    for (i = 1; i <= count; i++)
        if (shell == "zsh")
            printForZsh(names[i], type, text)
        else
            printForFish(names[i], type, text)
}

/^[^ ]/ { section = $0 }
section ~ /^Positionals:/ || !/^  / { next }
{ sub(/^  /, "") }
# A long tag has its description on the next line.
/^ / { sub(/^ +/, ""); if (tag != "") printEntry(tag, $0); tag = ""; next }
match($0, /  +/) { printEntry(substr($0, 1, RSTART - 1), substr($0, RSTART + RLENGTH)); next }
{ tag = $0 }

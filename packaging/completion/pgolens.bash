# Bash completion for pgolens and pgolens-gui. The words come from the program's own --help.

_pgolens() {
    local word=$2 previous=$3 help=("$1") words=
    [[ ${1##*/} == pgolens ]] && ((COMP_CWORD > 1)) && help+=("${COMP_WORDS[1]}")

    if [[ $previous == --kind ]]; then
        words="instr cs-instr sample probe cs memprof"
    elif [[ $previous == -O ]]; then
        words="0 1 2 3 s z"
    elif [[ $previous == --format ]]; then
        words=$("${help[@]}" --help 2>/dev/null | grep -A1 -e --format | grep -owE 'text|json|csv|markdown')
    elif [[ $word == -* ]]; then
        words=$("${help[@]}" --help 2>/dev/null | grep -oE '^  -[^ ,]+(, ?-[^ ,]+)*' | tr , ' ')
    elif [[ ${1##*/} == pgolens ]] && ((COMP_CWORD == 1)); then
        words=$("$1" --help 2>/dev/null | sed -n '/^Subcommands:/,$s/^  \([a-z][^ ]*\).*/\1/p')
    fi
    # With no words, bash falls back to file names.
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _pgolens pgolens pgolens-gui

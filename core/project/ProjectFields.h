#pragma once

#include "core/profile/Profile.h"
#include "core/support/Format.h"

#include <llvm/Support/JSON.h>

#include <charconv>
#include <map>

namespace pgolens {

/// The bound of a number that may have any size.
inline constexpr double unbounded = std::numeric_limits<double>::max();

/// Writes fields, and leaves out the empty ones.
class FieldWriter {
public:
    explicit FieldWriter(llvm::raw_ostream& out) : json(out, 2) {}

    void field(llvm::StringRef key, bool flag) { json.attribute(key, flag); }
    void field(llvm::StringRef key, const std::string& text) {
        if (!text.empty())
            json.attribute(key, checked(text));
    }
    void field(llvm::StringRef key, const std::optional<ProfileKind>& kind) {
        if (kind)
            json.attribute(key, kindName(*kind));
    }
    void field(llvm::StringRef key, const std::vector<std::string>& texts) {
        if (!texts.empty())
            json.attributeArray(key, [&] {
                for (const std::string& text : texts)
                    json.value(checked(text));
            });
    }
    void field(llvm::StringRef key, const std::map<std::string, std::string>& pairs) {
        if (!pairs.empty())
            json.attributeObject(key, [&] {
                for (const auto& [from, to] : pairs)
                    json.attribute(checked(from), checked(to));
            });
    }
    void number(llvm::StringRef key, std::optional<double> value, double /*most*/) {
        if (!value)
            return;
        // LLVM would write 0.05 with 17 digits.
        std::array<char, 32> digits = {};
        std::to_chars(digits.begin(), digits.end(), std::min(*value, unbounded));
        json.attributeBegin(key);
        json.rawValue(digits.data());
        json.attributeEnd();
    }

    llvm::json::OStream json;
    /// A text that JSON cannot hold.
    std::string refused;

private:
    llvm::StringRef checked(const std::string& text) {
        if (llvm::json::isUTF8(text))
            return text;
        refused = text;
        return "";
    }
};

/// Takes the fields out of one object. An absent field leaves its value as it is.
class FieldReader {
public:
    FieldReader(llvm::json::Value& value, std::string place) : place_(std::move(place)) {
        if (llvm::json::Object* object = value.getAsObject())
            fields_ = std::move(*object);
        else
            fault_ = "it is not an object";
    }

    std::optional<llvm::json::Value> take(llvm::StringRef key) {
        const auto found = fields_.find(key);
        if (found == fields_.end())
            return std::nullopt;
        llvm::json::Value value = std::move(found->second);
        fields_.erase(found);
        return value;
    }
    void require(bool holds, llvm::StringRef key, const llvm::Twine& expected) {
        if (!holds && fault_.empty())
            fault_ = ("'" + key + "' must be " + expected).str();
    }

    void field(llvm::StringRef key, bool& flag) { read(key, flag, "true or false"); }
    void field(llvm::StringRef key, std::string& text) { read(key, text, "a text"); }
    void field(llvm::StringRef key, std::vector<std::string>& texts) { read(key, texts, "a list of texts"); }
    void field(llvm::StringRef key, std::map<std::string, std::string>& pairs) {
        read(key, pairs, "an object of texts");
    }
    void field(llvm::StringRef key, std::optional<ProfileKind>& kind) {
        std::string name;
        field(key, name);
        kind = parseKind(name);
        require(kind || name.empty(), key, "instr, cs-instr, sample, probe, cs or memprof");
    }
    template <typename Number>
    void number(llvm::StringRef key, Number& result, double most) {
        const std::optional<llvm::json::Value> value = take(key);
        if (!value)
            return;
        constexpr bool isWhole = std::is_integral_v<Number>;
        const double given = value->getAsNumber().value_or(-1);
        const bool fits = given >= 0 && given <= most && (!isWhole || value->getAsInteger());
        require(fits, key,
                llvm::Twine(isWhole ? "a whole" : "a") + " number from 0 " +
                    (most == unbounded ? "up" : "to " + std::to_string(static_cast<int>(most))));
        if (fits)
            result = static_cast<Number>(given);
    }

    /// The first fault. A field that nobody took is one, since saving would drop it.
    Error finish() {
        if (fault_.empty() && !fields_.empty())
            fault_ = "'" + printable(llvm::min_element(fields_, llvm::less_first())->first) + "' is unknown";
        return fault_.empty() ? Error::success() : problem(place_ + ": " + fault_);
    }

private:
    template <typename Value>
    void read(llvm::StringRef key, Value& result, const char* expected) {
        llvm::json::Path::Root root;
        if (const std::optional<llvm::json::Value> value = take(key))
            require(llvm::json::fromJSON(*value, result, root), key, expected);
    }

    llvm::json::Object fields_;
    std::string place_;
    std::string fault_;
};

} // namespace pgolens

# Reads `hypertwtl --help`, then the template. A template line such as @Options@ becomes that section of the help.
FNR == NR {
    if (sub(/:$/, "") && $0 !~ /^ /) section = $0
    else if (sub(/^  /, "")) {
        gsub(/-/, "\\-")
        if (section == "Usage") gsub(/ +[A-Z[]/, "@&") gsub(/@ +/, " ")
        if (!sub(/  +/, "\n")) $0 = $0 "\n"
        text[section] = text[section] ".TP\n.B " $0 "\n"
    }
    next
}
/^@[A-Za-z]+@$/ { gsub(/@/, ""); sub(/\n\n/, "\n", text[$0]); printf "%s", text[$0]; next }
{ gsub(/@VERSION@/, version); gsub(/@SHARE@/, share); print }

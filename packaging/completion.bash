# Bash completion for hypertwtl. The options and engines come from its --help.
_hypertwtl() {
    local word=$2 previous=$3 choices=
    if [[ $previous == --engine ]]; then
        choices=$("$1" --help | sed -n '/^Engines:/,/^$/s/^  \([a-z0-9]*\) .*/\1/p')
    elif [[ $previous == --notion ]]; then
        choices='initial-state current-state K-step infinite-step strong'
    elif [[ $word == -* ]]; then
        choices=$("$1" --help | sed -n '/^Options:/,/^$/s/^  \(-., \)\{0,1\}\(--[a-z0-9-]*\).*/\2/p')
    elif ((COMP_CWORD == 1)); then
        choices='synth verify opacity plot explain demo'
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _hypertwtl hypertwtl

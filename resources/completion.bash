# Completion for clscope and clscope-gui. Commands, options and their choices are read from --help.
_clscope() {
    local program=${COMP_WORDS[0]/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command=() words='' help i
    COMPREPLY=()

    # What follows -- is the traced program's own command line.
    for ((i = 2; i < COMP_CWORD; i++)); do
        [[ ${COMP_WORDS[i]} == -- ]] || continue
        if declare -F _command_offset >/dev/null; then
            _command_offset $((i + 1))
        elif ((i + 1 == COMP_CWORD)); then
            mapfile -t COMPREPLY < <(compgen -c -- "$word")
        fi
        return
    done

    [[ $program != *-gui ]] && ((COMP_CWORD > 1)) && command=("${COMP_WORDS[1]}")
    help=$("$program" "${command[@]}" --help 2>/dev/null)
    local choices="$previous [A-Z:]*\{([a-z,-]+)\}"
    if [[ $word == -* ]]; then
        words=$(grep -oE '^ +(-[a-z], ?)?--[a-z-]+' <<<"$help" | tr , ' ')
    elif [[ $previous == --view ]]; then
        words='start summary findings timeline calls callers objects memory kernels profile roofline kernel-findings data debugger transfers errors compare lab devices'
    elif [[ $previous == --* && $help =~ $choices ]]; then
        words=${BASH_REMATCH[1]//,/ }
    elif [[ $program != *-gui ]] && ((COMP_CWORD == 1)); then
        words=$(grep -oE '^  [a-z]+' <<<"$help")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _clscope clscope clscope-gui

# shellcheck shell=bash
# Completion for bash. warpsight itself says what may come next.
_warpsight() {
    local typed=${COMP_WORDS[COMP_CWORD]} words=() word kind others=()
    # Bash splits NAME=VALUE into three words.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
        if [[ ${#words[@]} != 0 && ($word == = || ${words[-1]} == *=) ]]; then
            words[-1]+=$word
        else
            words+=("$word")
        fi
    done
    COMPREPLY=()
    {
        read -r kind
        while IFS=$'\t' read -r word _; do
            COMPREPLY+=("$word")
        done
    } < <("${1/#\~/$HOME}" --complete "${words[@]}" 2>/dev/null)
    case $kind in
    files) others=(-f) ;;
    folders) others=(-d) ;;
    programs) [[ -z $typed || $typed == */* ]] && others=(-f) || others=(-f -c) ;;
    hosts) others=(-A hostname) ;;
    esac
    if [ ${#others[@]} != 0 ]; then
        compopt -o filenames 2>/dev/null
        mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen "${others[@]}" -- "$typed")
    elif [[ ${COMPREPLY[0]:-} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
}
complete -F _warpsight warpsight

// Each script asks the program at every Tab, so one that was saved to a file never falls behind.
// Candidates hold users' text, so no script lets its shell expand them.

/** The exit status that asks the shell to complete file names. */
export const COMPLETE_FILES = 3;

// Bash splits `--flag=value` into three words and replaces only the last, so the `=` is dropped.
const bash = `_auwai() {
  local word words=() answer line
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD}"; do
    word=\${word#[\\"\\']}
    [[ $word == = ]] || words+=("\${word%[\\"\\']}")
  done
  [[ \${COMP_WORDS[COMP_CWORD]} == = ]] && words+=("")
  COMPREPLY=()
  answer=$("\${COMP_WORDS[0]/#\\~/$HOME}" __complete "\${words[@]}" 2>/dev/null)
  if (($? == ${COMPLETE_FILES})); then
    compopt -o default 2>/dev/null
    return 0
  fi
  while IFS=$'\\t' read -r line _; do
    [[ $line ]] && printf -v line %q "$line" && COMPREPLY+=("\${line//\\\\,/,}")
  done <<<"$answer"
  return 0
}
# Bash 3 has no compopt, so there file names are always the fallback.
if type compopt &>/dev/null; then complete -F _auwai auwai; else complete -o default -F _auwai auwai; fi
`;

const zsh = `#compdef auwai
_auwai() {
  local answer line
  local -a candidates
  answer=$("\${\${(Q)words[1]}/#\\~/$HOME}" __complete "\${(@Q)words[2,CURRENT-1]}" "\${(Q)PREFIX}" 2>/dev/null)
  if (($? == ${COMPLETE_FILES})); then
    compset -P '--*='
    _files
    return
  fi
  for line in \${(f)answer}; do
    line=\${\${line//\\\\/\\\\\\\\}//:/\\\\:}
    candidates+=("\${\${line%$'\\t'}/$'\\t'/:}")
  done
  _describe -V auwai candidates
}
if [[ $funcstack[1] == _auwai ]]; then _auwai "$@"; else compdef _auwai auwai; fi
`;

const fish = `function __auwai_complete
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l current (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex '^~' $HOME -- $words[1])
    $program __complete $words[2..] "$current" 2>/dev/null
    if test $status = ${COMPLETE_FILES}
        __fish_complete_path "$current"
    end
end
complete --command auwai --no-files --keep-order --arguments '(__auwai_complete)'
`;

export const SCRIPTS = { bash, zsh, fish };

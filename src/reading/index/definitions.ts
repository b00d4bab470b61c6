// Guesses which names a text defines, from the shapes that definitions have in most languages.
// It runs over all that is indexed, where a parser would take five times as long as everything else.

const NAME = String.raw`([A-Za-z_$][\w$]{0,99})`;
const MODIFIER =
  "(?:export|default|declare|public|private|protected|internal|static|abstract|final|sealed|partial|override|virtual|open|data|async|unsafe|typedef|const|pub(?:\\([a-z]+\\))?) ";
const KEYWORD =
  "(?:function\\*?|class|interface|type|enum|struct|union|trait|def|fn|fun|func(?: \\([^)\\n]{0,200}\\))?|module|mod|namespace|record|object|protocol) ";
/** What follows the name in code, and not in a sentence or in `struct stat *buffer`. */
const AFTER_NAME = String.raw`(?=[?!]?[ \t]*(?:[({<:=[;]|$)| (?:extends|implements|where|struct|interface)\b)`;
const TYPE = String.raw`[\w:<>[\],.?*&~]{1,80} [*&]{0,2}`;
const NO_STATEMENT = String.raw`(?!(?:if|else|for|foreach|while|switch|catch|return|func|function|go|defer|new|throw|await|yield|case|using|lock|match|with|assert|raise|elif|print)\b)`;

const SHAPES = [
  String.raw`[ \t]{0,16}(?:${MODIFIER}){0,4}${KEYWORD}(?:self\.)?${NAME}${AFTER_NAME}`,
  String.raw`(?:(?:export|declare|pub) ){0,2}(?:const|let|var|val|static(?= \w+:)|type|#define) ${NAME}`,
  `${NAME} = `,
  // A function of the C family: at the margin, behind a modifier, or with its body opened on the same line.
  String.raw`${NO_STATEMENT}(?:${TYPE}){1,5}(?:\w+::)?${NAME}\((?![^\n]{0,400};)`,
  String.raw`[ \t]{1,8}(?:${MODIFIER}){1,4}(?:${TYPE}){0,3}${NAME}\(`,
  String.raw`[ \t]{1,4}${NO_STATEMENT}(?:${TYPE})?${NAME}\([^\n("']{0,200}\)[^\n(=;]{0,80}\{$`,
];
const DEFINITION = new RegExp(`^(?:${SHAPES.join("|")})`, "gm");

export function definedNames(text: string): string[] {
  const names: string[] = [];
  for (let match = DEFINITION.exec(text); match; match = DEFINITION.exec(text))
    names.push(match.findLast(Boolean) as string);
  return names;
}

const WORDS =
  `account billing cache client config cart checkout dialog editor event filter gateway handler index invoice
  layout message model order parser payment queue render retry router schema search session store token user view`.split(
    /\s+/,
  );
const EXTENSIONS = ["ts", "tsx", "kt", "md", "test.ts"];

/** The same number always gives the same word, and its neighbours unrelated ones. */
const word = (number: number): string => WORDS[Math.imul(number + 1, 0x9e3779b1) >>> 27] ?? "";

/** A path as deep and as long as those of a large repository, with twenty files to a folder. */
export function sourcePath(number: number): string {
  const [group, folder] = [Math.floor(number / 2000), Math.floor(number / 20)];
  const name = `${word(number)}-${word(number * 7)}-${number}.${EXTENSIONS[number % EXTENSIONS.length]}`;
  return `packages/${word(group)}-${group}/src/${word(folder)}/${word(folder * 3)}${folder % 100}/${name}`;
}

/** About this many bytes of functions. Most of their lines occur once, and the rest in every function. */
export function sourceText(bytes: number, first = 0): string {
  let text = "";
  for (let number = first; text.length < bytes; number++) {
    const name = `${word(number)}${number}`;
    text += `export function load_${name}(legacy: Options): Promise<${word(number * 3)}> {
  const ${name} = legacy.lookUp("${word(number * 5)}", { attempts: ${number % 7}, timeout: ${number} });
  return legacy.${word(number * 7)}(${name}).then((result) => result.${word(number * 11)});
}

`;
  }
  return text;
}

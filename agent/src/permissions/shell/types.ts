/** One argument, after the shell's expansions. */
export interface Word {
  /** The value; unless that is known, what was typed. */
  text: string;
  /** What was typed. Of the words that one typed word expands to, only the first has it. */
  source: string;
  /**
   * `literal`: exactly this value. `match`: a file that a glob may give. `text`: one word whose value is unknown but
   * no secret, such as the quoted output of another part. `unknown`: anything, in any number of words.
   */
  kind: "literal" | "match" | "text" | "unknown";
}

/** A redirect that writes a file. */
interface Output {
  operator: ">" | ">>";
  target: Word;
}

/** One simple command, in one of the folders where it may run. */
export interface Part {
  folder: string;
  /** The leading `NAME=value` words that could change what a program does. */
  assignments: Word[];
  words: Word[];
  /** Files that redirects read. */
  inputs: Word[];
  outputs: Output[];
  /** Its standard input comes from a pipe or a redirect. */
  fed: boolean;
  /** The text of a here-document or here-string on its standard input. */
  document?: Word;
  /** The command that this one merely passes on, as `timeout` does. Approving either approves both. */
  passesTo?: Part;
  /** Another part runs it, and is approved in its place. */
  wrapped: boolean;
}

export interface Script {
  parts: Part[];
  /** `unsupported`: it does something that is not judged. `opaque`: it may also run commands that `parts` lacks. */
  doubt?: "unsupported" | "opaque";
}

/** How a command uses a path. */
export type Use =
  /** It is an argument of a program that we do not know. */
  | "name"
  /** Names and metadata only. */
  | "look"
  | "read"
  /** Reads everything below it. */
  | "search"
  /** Also through the links below it. */
  | "follow"
  /** Reads what is or ever was below it, from a repository. */
  | "history"
  | "write"
  /** Changes everything below it. */
  | "sweep";

export interface Touch {
  use: Use;
  word: Word;
  /** For `history`: if each of these names a file and so no revision, only the index and HEAD are read. */
  presentIfFiles?: Word[];
}

/** What a program does with given arguments. */
export interface Effects {
  readOnly: boolean;
  touches: Touch[];
}

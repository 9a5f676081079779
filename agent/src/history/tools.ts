import { type Diff, type Item, type ItemOf, Todo } from "@wavedeck/protocol";
import type { Fields } from "../system/json.ts";
import { Secrets } from "../system/secrets.ts";
import { clipDiff, diffOf } from "../tools/files/diff.ts";
import { list, objects, parseJson, string } from "./json.ts";

type Call = ItemOf<"tool">;

/** What other programs call our tools, in lower case. */
const aliases = {
  Bash: "bash shell shell_command exec exec_command run_shell_command run_terminal_cmd run_terminal_command terminal",
  Read: "read read_file",
  Write: "write write_file",
  Edit: "edit replace search_replace patch apply_patch",
  Grep: "grep grep_search search_file_content search_files",
  Glob: "glob",
  TodoWrite: "todowrite todo_write write_todos todo update_plan",
};
const ourNames = new Map(
  Object.entries(aliases).flatMap(([ours, theirs]) => theirs.split(" ").map((alias) => [alias, ours])),
);

const pick = (input: Fields, ...names: string[]): unknown =>
  names.map((name) => input[name]).find((value) => value != null);

/** Gives another program's call the name and arguments of the same tool of ours. One that does not fit stays as it is. */
export function asOurTool(call: Call): Call {
  const name = ourNames.get(call.name.toLowerCase());
  const input = name && ourInput(name, call.input);
  return input ? { ...call, name, input } : call;
}

function ourInput(name: string, input: Fields): Fields | undefined {
  const file_path = string(pick(input, "file_path", "filePath", "path", "absolute_path", "target_file"));
  const old_string = pick(input, "old_string", "oldString", "oldText");
  switch (name) {
    case "Bash": {
      const command = commandIn(input);
      return command ? { command } : undefined;
    }
    case "Read":
      return file_path ? { file_path } : undefined;
    case "Write":
      return file_path ? { file_path, content: string(input.content) } : undefined;
    case "Edit":
      return file_path && old_string !== undefined
        ? {
            file_path,
            old_string: string(old_string),
            new_string: string(pick(input, "new_string", "newString", "newText")),
          }
        : editIn(string(pick(input, "input", "patchText", "patch")));
    case "TodoWrite": {
      const todos = objects(pick(input, "todos", "plan")).map((todo) => ({
        content: pick(todo, "content", "description", "step"),
        status: todo.status,
      }));
      return todos.length > 0 ? { todos } : undefined;
    }
    default:
      return string(input.pattern) ? input : undefined;
  }
}

/** A line, an argv, or a script of Codex's whose one job is to run a line. */
function commandIn(input: Fields): string {
  const command = pick(input, "command", "cmd");
  const argv = list(command).map(string);
  if (argv.length > 0) return argv.length === 3 && /^-l?c$/.test(argv[1] ?? "") ? string(argv[2]) : argv.join(" ");
  const script = string(input.input);
  const quoted =
    script.split("tools.").length === 2 && /exec_command\(\{\s*"?cmd"?:\s*("(?:[^"\\]|\\.)*")/.exec(script);
  return string(quoted ? parseJson(quoted[1]) : command);
}

/** A patch in the `*** Begin Patch` format that changes one file. */
function editIn(patch: string): Fields | undefined {
  const [file, ...others] = patch.matchAll(/^\*\*\* (Add|Update|Delete) File: (.+)$/gm);
  if (!file || others.length > 0 || file[1] === "Delete") return undefined;
  const side = (sign: string): string =>
    patch
      .split("\n")
      .flatMap((line) => (line.startsWith(sign) || line.startsWith(" ") ? [`${line.slice(1)}\n`] : []))
      .join("");
  return { file_path: file[2], old_string: side("-"), new_string: side("+") };
}

/** A row as our chat shows it: a change as a diff, a list of tasks as a list. */
export function asShown(item: Item): Item {
  if (item.type !== "tool" || item.detail) return item;
  const call = asOurTool(item);
  const { content, old_string: before, new_string: after, ...input } = call.input;
  if (call.name === "TodoWrite") {
    return { ...call, detail: { todos: list(input.todos).flatMap((todo) => Todo.safeParse(todo).data ?? []) } };
  }
  if ((call.name !== "Write" && call.name !== "Edit") || (content ?? after) === undefined) return call;
  const diff = diffBetween(string(input.file_path), string(before), string(content ?? after));
  return { ...call, input, detail: call.status === "done" ? { diff } : undefined };
}

function diffBetween(path: string, before: string, after: string): Diff {
  const diff = clipDiff(diffOf({ path, text: before, bytes: undefined }, after, new Secrets([])));
  // An edit does not say where in the file it was.
  const unplaced = diff.hunks.map((hunk) => ({ ...hunk, oldStart: 0, newStart: 0 }));
  return before ? { ...diff, created: false, hunks: unplaced } : diff;
}

import type { Provider } from "@wavedeck/protocol";
import { type KeyboardEvent, useState } from "react";
import { useQuery } from "../rpc/hooks.ts";
import { type Option, type OptionsControl, useOptions } from "../ui/OptionList.tsx";
import { baseName, parentOf } from "../ui/paths.ts";
import { mentionAt } from "./prompt.ts";
import { type CommandScope, type SlashCommand, useCommands } from "./useCommands.ts";

const MOST_MODELS = 50;
const MOST_COMMANDS = 200;
/** In a new chat these have nothing to work on. */
const SESSION_COMMANDS = ["/compact", "/clear", "/rewind", "/reload-plugins"];

interface Context extends CommandScope {
  providers: Provider[];
  text: string;
  caret: number;
  /** Replaces the text from `start` to the caret, and adds a chip if there is a file. */
  complete(start: number, replacement: string, file?: string): void;
}

interface Suggestions extends OptionsControl {
  /** A search for files is over, and found none. */
  foundNothing: boolean;
  /** The command whose arguments are yet to be typed. */
  awaiting?: SlashCommand;
}

/** Files after `@`, commands after `/`, and models after `/model`. */
export function useSuggestions({
  host,
  cwd,
  sessionId,
  providers,
  agent,
  text,
  caret,
  complete,
}: Context): Suggestions {
  const [dismissedAt, setDismissedAt] = useState<string>();
  if (dismissedAt !== undefined && dismissedAt !== text) setDismissedAt(undefined);
  const wanted = dismissedAt !== text;
  const mention = wanted ? mentionAt(text, caret) : undefined;
  const search = useQuery(host, "file/search", mention && cwd ? { cwd, query: mention.query } : null);

  const files = (start: number): Option[] =>
    (search.value ?? []).map((path) => ({
      key: path,
      icon: path.endsWith("/") ? "folder" : "file",
      label: baseName(path),
      hint: parentOf(path),
      pick: () => complete(start, `@${path} `, path),
    }));
  const known = useCommands({ host, cwd, sessionId, agent }, text.startsWith("/"));
  const commands = (typed: string): Option[] => {
    // Once the name is whole, Enter has to send.
    if (known.some(({ name }) => name.toLowerCase() === typed)) return [];
    return known
      .filter(({ name }) => sessionId !== null || !SESSION_COMMANDS.includes(name))
      .filter(({ name }) => name.toLowerCase().startsWith(typed) || name.toLowerCase().includes(`:${typed.slice(1)}`))
      .slice(0, MOST_COMMANDS)
      .map(({ name, description }) => ({
        key: name,
        label: name,
        hint: description,
        pick: () => complete(0, `${name} `),
      }));
  };
  const models = (typed: string): Option[] =>
    providers
      .flatMap(({ id: provider, name, models }) =>
        models.map(({ id }) => ({
          key: `${provider}/${id}`,
          label: id,
          hint: name,
          pick: () => complete(0, `/model ${id}`),
        })),
      )
      .filter(({ label }) => label.toLowerCase().includes(typed.toLowerCase()))
      .slice(0, MOST_MODELS);

  const suggest = (): Option[] => {
    if (mention) return files(mention.start);
    if (!wanted || !text.startsWith("/") || caret !== text.length) return [];
    const typedModel = /^\/model (\S*)$/.exec(text)?.[1];
    if (typedModel === undefined) return commands(text.toLowerCase());
    const matches = models(typedModel);
    return matches.some(({ label }) => label === typedModel) ? [] : matches;
  };
  const control = useOptions(suggest(), text);
  const foundNothing = mention !== undefined && !search.loading && control.options.length === 0;

  const handleKey = (event: KeyboardEvent): boolean => {
    if (event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return false;
    const accepts = event.key === "Enter" || event.key === "Tab";
    if (event.key === "Escape" && (control.active || mention)) setDismissedAt(text);
    else if (accepts && (control.active || search.loading)) {
      // What is listed while a search runs belongs to an earlier query.
      if (!search.loading) control.active?.pick();
    } else return control.handleKey(event);
    event.preventDefault();
    return true;
  };
  const awaiting = known.find(({ name, argumentHint }) => argumentHint && name === text.trimEnd());
  return { ...control, handleKey, foundNothing, awaiting };
}

import type { FileLayer, SettingChange, SettingValue } from "@wavedeck/protocol";
import { type FormEvent, type ReactNode, useState } from "react";
import { Button, IconButton } from "../ui/Button.tsx";
import { Exact } from "../ui/Exact.tsx";
import { Input } from "../ui/Fields.tsx";
import { useMessages } from "./messages.ts";
import { Group, LayerBadge, Select } from "./parts.tsx";
import { useReport } from "./Toasts.tsx";
import type { SectionProps } from "./view.ts";

interface ListProps extends SectionProps {
  title: string;
  hint: string;
  example: string;
  items: SettingValue[];
  textOf(item: SettingValue): string;
  adding(text: string): SettingChange;
  removing(item: SettingValue): SettingChange;
}

/** Values from several layers. Adding or removing one saves at once. */
export function List({ settings, view, title, hint, example, items, textOf, adding, removing }: ListProps): ReactNode {
  const t = useMessages();
  const report = useReport();
  const [text, setText] = useState("");
  const [layer, setLayer] = useState<FileLayer>("user");
  const layers = Object.keys(view.files) as FileLayer[];
  const add = async (event: FormEvent): Promise<void> => {
    event.preventDefault();
    if (await report(settings.save(layer, [adding(text.trim())]))) setText((now) => (now === text ? "" : now));
  };
  return (
    <Group title={title} hint={hint}>
      {items.length > 0 && (
        <ul className="plain-list value-list">
          {items.map((item, index) => {
            const file = layers.find((name) => name === item.layer && !item.ofClaude);
            return (
              <li key={index} className="line">
                <code className="grow">
                  <Exact text={textOf(item)} />
                </code>
                {item.ofClaude && <span className="muted">Claude Code</span>}
                <LayerBadge layer={item.layer} />
                <span className="value-action">
                  {file && (
                    <IconButton
                      icon="trash"
                      label={t.remove(textOf(item))}
                      onClick={() => void report(settings.save(file, [removing(item)]))}
                    />
                  )}
                </span>
              </li>
            );
          })}
        </ul>
      )}
      <form className="value-adder" onSubmit={add}>
        <Input
          aria-label={t.addTo(title)}
          placeholder={t.example(example)}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        {layers.length > 1 && (
          <Select
            label={t.scope}
            value={layer}
            choices={layers.map((value) => ({ value, ...t.scopes[value] }))}
            onChange={setLayer}
          />
        )}
        <Button type="submit" disabled={!text.trim()}>
          {t.add}
        </Button>
      </form>
    </Group>
  );
}

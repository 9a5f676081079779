import { permissionModes, settingsDefaults } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import { useMessages as usePickerMessages } from "../pickers/messages.ts";
import { type Field, Form } from "./Form.tsx";
import { List } from "./List.tsx";
import { useMessages } from "./messages.ts";
import { Group } from "./parts.tsx";
import type { SectionProps } from "./view.ts";

const examples = { allow: "Bash(npm test *)", deny: "Read(.env)", additionalDirectories: "~/code/shared" } as const;

export function PermissionsSection({ settings, view }: SectionProps): ReactNode {
  const t = useMessages();
  const { modes } = usePickerMessages();
  const mode: Field = {
    name: "permissions.permissionMode",
    label: t.defaultMode,
    hint: t.defaultModeHint,
    control: {
      type: "select",
      unset: t.notSet(modes[settingsDefaults.permissionMode].label),
      choices: permissionModes.map((value) => ({ value, ...modes[value] })),
    },
  };
  return (
    <>
      <Group title={t.mode}>
        <Form settings={settings} view={view} fields={[mode]} />
      </Group>
      {(Object.keys(examples) as (keyof typeof examples)[]).map((name) => {
        const key = `permissions.${name}`;
        return (
          <List
            key={key}
            settings={settings}
            view={view}
            {...t.lists[name]}
            example={examples[name]}
            items={view.lists.filter((item) => item.key === key)}
            textOf={({ value }) => String(value)}
            adding={(value) => ({ key, action: "add", value })}
            removing={({ value }) => ({ key, action: "remove", value })}
          />
        );
      })}
    </>
  );
}

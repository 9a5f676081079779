import { settingsDefaults } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import { type Field, Form } from "./Form.tsx";
import { useMessages } from "./messages.ts";
import { FileLink, Group } from "./parts.tsx";
import type { SectionProps } from "./view.ts";

const MOST_TURNS = 1000;

export function MemoryForm(props: SectionProps & { quiet?: boolean }): ReactNode {
  const t = useMessages();
  const fields: Field[] = [
    {
      name: "autoMemoryEnabled",
      label: t.autoMemory,
      control: { type: "switch" },
      parse: (text) => ({ autoMemoryEnabled: text === "true" }),
    },
    {
      name: "autoMemoryFrequency",
      label: t.memoryTurns,
      control: { type: "text", placeholder: t.defaultTurns(settingsDefaults.autoMemoryFrequency) },
      parse: (text) =>
        /^[1-9]\d*$/.test(text) && Number(text) <= MOST_TURNS
          ? { autoMemoryFrequency: Number(text) }
          : t.between(1, MOST_TURNS),
    },
  ];
  return <Form {...props} fields={fields} />;
}

export function PersonalisationSection({ settings, view }: SectionProps): ReactNode {
  const t = useMessages();
  const [own, project] = view.instructions;
  return (
    <>
      <Group title={t.instructions} hint={t.instructionsHint}>
        <FileLink host={settings.host} label={t.ownInstructions} file={own} />
        <FileLink host={settings.host} label={t.projectInstructions} file={project} />
      </Group>
      <Group title={t.memory} hint={t.memoryHint}>
        <MemoryForm settings={settings} view={view} />
      </Group>
    </>
  );
}

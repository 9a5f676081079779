import { agentOf, type ModelRef } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import { ConnectScreen } from "../connect/ConnectScreen.tsx";
import { type Field, Form } from "./Form.tsx";
import { useMessages } from "./messages.ts";
import { Group } from "./parts.tsx";
import { toast } from "./Toasts.tsx";
import type { SectionProps } from "./view.ts";

const choiceOf = ({ provider, model }: ModelRef): string => JSON.stringify({ provider, model });

export function ModelsSection({ settings, view }: SectionProps): ReactNode {
  const t = useMessages();
  const { providers, model: current } = view.setup;
  const choices = providers.flatMap(({ id: provider, name, models }) =>
    models.map(({ id: model }) => ({ value: choiceOf({ provider, model }), label: `${model} · ${name}` })),
  );
  const fields: Field[] = [
    {
      name: "model",
      label: t.defaultModel,
      hint: t.defaultModelHint,
      control: { type: "select", unset: t.noModel, choices },
      show: (value) => (current ? choiceOf(current) : String(value)),
      parse: (choice) => JSON.parse(choice) as ModelRef,
      resets: ["provider"],
    },
    {
      name: "fastModel",
      label: t.fastModel,
      hint: t.fastModelHint,
      control: { type: "text", placeholder: t.byDefault(current?.model ?? t.defaultModel) },
    },
  ];
  return (
    <>
      {providers.length > 0 && !agentOf(current) && (
        <Group title={t.models}>
          <Form settings={settings} view={view} fields={fields} quiet />
        </Group>
      )}
      <ConnectScreen host={settings.host} onConnected={() => toast(t.saved)} />
    </>
  );
}

import type { Todo } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import { Icon } from "../ui/Icon.tsx";
import { useMessages } from "./messages.ts";

const marks = { completed: "check", in_progress: "arrowRight", pending: "pending" } as const;

export function TodoList({ todos }: { todos: Todo[] }): ReactNode {
  const t = useMessages();
  return (
    <ul className="plain-list todos">
      {todos.map(({ content, status }, index) => (
        <li key={index} data-status={status}>
          <Icon
            name={marks[status]}
            className={status === "completed" ? "success" : ""}
            label={t.todoStatuses[status]}
          />
          {content}
        </li>
      ))}
    </ul>
  );
}

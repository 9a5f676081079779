import type { Todo } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import { Icon } from "../ui/Icon.tsx";
import { useMessages } from "./messages.ts";

export function TodoList({ todos }: { todos: Todo[] }): ReactNode {
  const t = useMessages();
  return (
    <ul className="plain-list todos">
      {todos.map(({ content, status }, index) => (
        <li key={index} data-status={status}>
          {status === "completed" ? (
            <Icon name="check" className="success" label={t.todoStatuses[status]} />
          ) : (
            <span className="todo-mark" role="img" aria-label={t.todoStatuses[status]} />
          )}
          {content}
        </li>
      ))}
    </ul>
  );
}

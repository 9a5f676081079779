import type { Answer, Question } from "@wavedeck/protocol";
import { type ReactNode, useId } from "react";
import { Button } from "../ui/Button.tsx";
import { Choice } from "../ui/Fields.tsx";
import { useMessages } from "./messages.ts";
import { useReply } from "./useReply.ts";

interface Reply {
  chosen: string[];
  own: string;
}

const NO_REPLY: Reply = { chosen: [], own: "" };

export function Questions({
  askId,
  questions,
  optionsOnly,
  onAnswer,
}: {
  askId: string;
  questions: Question[];
  /** A hosted agent can be told nothing else. */
  optionsOnly: boolean;
  onAnswer(answer: Answer): void;
}): ReactNode {
  const t = useMessages();
  const [replies, setReplies] = useReply<Reply[]>(askId, Array(questions.length).fill(NO_REPLY));
  const answers = replies.map(({ chosen, own }) => [...chosen, own.trim()].filter(Boolean).join(", "));
  return (
    <form
      className="questions stack"
      onSubmit={(event) => {
        event.preventDefault();
        onAnswer({ type: "answers", answers });
      }}
    >
      <div className="scroller stack">
        {questions.map((question, index) => (
          <QuestionFields
            key={index}
            question={question}
            optionsOnly={optionsOnly}
            reply={replies[index] ?? NO_REPLY}
            onChange={(reply) => setReplies(replies.with(index, reply))}
          />
        ))}
      </div>
      <div className="actions">
        <Button type="submit" variant="primary" disabled={answers.includes("")}>
          {t.answer}
        </Button>
        <Button onClick={() => onAnswer({ type: "refuse" })}>{t.skip}</Button>
      </div>
    </form>
  );
}

function QuestionFields({
  question,
  optionsOnly,
  reply,
  onChange,
}: {
  question: Question;
  optionsOnly: boolean;
  reply: Reply;
  onChange(reply: Reply): void;
}): ReactNode {
  const t = useMessages();
  const group = useId();
  const { multiSelect, options } = question;
  const toggle = (label: string): void => {
    const chosen = reply.chosen.includes(label)
      ? reply.chosen.filter((other) => other !== label)
      : [...reply.chosen, label];
    onChange(multiSelect ? { ...reply, chosen } : { chosen: [label], own: "" });
  };
  return (
    <fieldset>
      <legend>
        {question.header && <span className="muted">{question.header} · </span>}
        {question.question}
      </legend>
      {options.map(({ label, description }) => (
        <Choice
          key={label}
          type={multiSelect ? "checkbox" : "radio"}
          name={group}
          label={label}
          hint={description}
          checked={reply.chosen.includes(label)}
          onChange={() => toggle(label)}
        />
      ))}
      {!optionsOnly && (
        <input
          className="input"
          aria-label={t.ownAnswer}
          placeholder={t.ownAnswer}
          autoComplete="off"
          value={reply.own}
          onChange={(event) => onChange({ chosen: multiSelect ? reply.chosen : [], own: event.target.value })}
        />
      )}
    </fieldset>
  );
}

// biome-ignore-all lint/suspicious/noArrayIndexKey: text grows only at its end, so a position is a stable identity
import "./markdown.css";
import type { MarkedToken, Token, Tokens } from "marked";
import { memo, type ReactNode, useState } from "react";
import { PlaceContext } from "../ide/place.ts";
import { FileMention } from "../ide/slots.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Scroller } from "../ui/Scroller.tsx";
import { BlockStream } from "./block-stream.ts";
import { CodeBlock } from "./CodeBlock.tsx";
import { safeAddress } from "./links.ts";
import { useMessages } from "./messages.ts";

const GROUP_SIZE = 12;

/** Turns tokens into elements and never into HTML, so a model's output cannot become markup. */
export function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }): ReactNode {
  const [stream] = useState(() => new BlockStream());
  return <div className="markdown">{inGroups(stream.parse(text, streaming), streaming, GROUP_SIZE ** 2)}</div>;
}

function inGroups(blocks: MarkedToken[], growing: boolean, size: number): ReactNode {
  return Array.from({ length: Math.ceil(blocks.length / size) }, (_, index) => {
    const part = blocks.slice(index * size, (index + 1) * size);
    const grows = growing && (index + 1) * size >= blocks.length;
    if (size === 1) return <Block key={index} token={part[0] as MarkedToken} growing={grows} />;
    return <Group key={index} blocks={part} growing={grows} size={size} />;
  });
}

/**
 * Blocks, or groups of them. React and the browser can each skip a finished group whole, so a delta costs about the same
 * however long the reply is.
 */
const Group = memo(
  function Group({ blocks, growing, size }: { blocks: MarkedToken[]; growing: boolean; size: number }): ReactNode {
    return (
      <div className={size === GROUP_SIZE ? "blocks" : "groups"}>{inGroups(blocks, growing, size / GROUP_SIZE)}</div>
    );
  },
  (before, after) =>
    before.growing === after.growing &&
    before.blocks.length === after.blocks.length &&
    before.blocks.every((block, index) => block === after.blocks[index]),
);

const Block = memo(function Block({ token, growing }: { token: MarkedToken; growing: boolean }): ReactNode {
  return render(token, 0, growing);
});

function renderAll(tokens: Token[]): ReactNode {
  return tokens.map((token, index) => render(token as MarkedToken, index));
}

function render(token: MarkedToken, key: number, growing = false): ReactNode {
  switch (token.type) {
    case "paragraph":
      return <p key={key}>{renderAll(token.tokens)}</p>;
    case "heading":
      // A reply may start at any depth, so its headings all sit one level below the chat's title.
      return (
        <h2 key={key} data-depth={token.depth}>
          {renderAll(token.tokens)}
        </h2>
      );
    case "code":
      return <CodeBlock key={key} code={token.text} language={token.lang?.split(/\s/)[0]} growing={growing} />;
    case "blockquote":
      return <blockquote key={key}>{renderAll(token.tokens)}</blockquote>;
    case "list":
      return <List key={key} list={token} />;
    case "table":
      return <Table key={key} table={token} />;
    case "html":
      if (!token.block) return token.text;
      return (
        <p key={key} className="raw-html">
          {token.text.trimEnd()}
        </p>
      );
    case "hr":
      return <hr key={key} />;
    case "br":
      return <br key={key} />;
    case "strong":
      return <strong key={key}>{renderAll(token.tokens)}</strong>;
    case "em":
      return <em key={key}>{renderAll(token.tokens)}</em>;
    case "del":
      return <del key={key}>{renderAll(token.tokens)}</del>;
    case "codespan":
      return (
        <FileMention key={key} text={token.text}>
          <code>{token.text}</code>
        </FileMention>
      );
    case "link":
      return (
        <Link key={key} href={token.autolink ? token.href : decodeEntities(token.href)}>
          {token.autolink || token.tokens.length === 0 ? token.text || token.href : renderAll(token.tokens)}
        </Link>
      );
    case "image":
      return <ImageMention key={key} image={token} />;
    case "checkbox":
      return <TaskMark key={key} checked={token.checked} />;
    case "text":
      return token.tokens ? renderAll(token.tokens) : decodeEntities(token.text);
    case "escape":
      return token.text;
    default:
      return null;
  }
}

/** marked leaves named references for an HTML parser to resolve. Only the reference itself is handed to one. */
function decodeEntities(text: string): string {
  return text.replace(/&[a-z][a-z\d]{1,31};/gi, (reference) => {
    const decoded = new DOMParser().parseFromString(reference, "text/html").body.textContent;
    return decoded && [...decoded].length <= 2 ? decoded : reference;
  });
}

function Link({ href, children }: { href: string; children: ReactNode }): ReactNode {
  const address = safeAddress(href);
  // What stands inside a link cannot be one of its own.
  const label = <PlaceContext value={null}>{children}</PlaceContext>;
  if (!address)
    return (
      <FileMention text={href}>
        <span title={href}>{label}</span>
      </FileMention>
    );
  return (
    <a href={address} title={address} target="_blank" rel="noopener noreferrer">
      {label}
    </a>
  );
}

/** Loading an image would let injected text carry private data away in its address. */
function ImageMention({ image }: { image: Tokens.Image }): ReactNode {
  const t = useMessages();
  return (
    <span className="muted" title={image.href}>
      <Icon name="image" /> {image.text || t.image}
    </span>
  );
}

function TaskMark({ checked }: { checked: boolean }): ReactNode {
  const t = useMessages();
  return <input type="checkbox" checked={checked} aria-label={checked ? t.done : t.notDone} disabled />;
}

function List({ list }: { list: Tokens.List }): ReactNode {
  const items = list.items.map((item, index) => <ListItem key={index} item={item} />);
  return list.ordered ? <ol start={Number(list.start)}>{items}</ol> : <ul>{items}</ul>;
}

/** A list stays unfinished until it ends, so its earlier items are spared here. */
const ListItem = memo(
  function ListItem({ item }: { item: Tokens.ListItem }): ReactNode {
    return <li className={item.task ? "task" : undefined}>{renderAll(item.tokens)}</li>;
  },
  // Brackets may turn into a link when a definition arrives later.
  ({ item: before }, { item: after }) =>
    before.raw === after.raw && before.loose === after.loose && !after.raw.includes("["),
);

function Table({ table }: { table: Tokens.Table }): ReactNode {
  const t = useMessages();
  const renderRow = (cells: Tokens.TableCell[], key: number): ReactNode => (
    <tr key={key}>
      {cells.map((cell, index) => {
        const Cell = cell.header && cell.text ? "th" : "td";
        return (
          <Cell key={index} style={{ textAlign: cell.align ?? "start" }}>
            {renderAll(cell.tokens)}
          </Cell>
        );
      })}
    </tr>
  );
  return (
    <Scroller label={t.table}>
      <table>
        <thead>{renderRow(table.header, 0)}</thead>
        <tbody>{table.rows.map(renderRow)}</tbody>
      </table>
    </Scroller>
  );
}

import "./files.css";
import type { FileChange } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import { DiffStat } from "../diff/DiffView.tsx";
import { Icon } from "../ui/Icon.tsx";
import { baseName, parentOf, relativeTo } from "../ui/paths.ts";
import { useMessages } from "./messages.ts";

export function FileLine({ file, cwd }: { file: FileChange; cwd: string }): ReactNode {
  const t = useMessages();
  const path = relativeTo(cwd, file.path);
  const tags = [file.kind !== "modified" && t.kinds[file.kind], file.opaque && t.opaqueKinds[file.opaque]];
  return (
    <span className="file-line line grow" title={path}>
      <Icon name={file.kind === "added" ? "fileAdd" : "file"} className="muted" />
      <span className="file-line-name truncate" data-kind={file.kind}>
        {baseName(path)}
      </span>{" "}
      <span className="grow truncate muted small">{parentOf(path)}</span>{" "}
      {file.doubt && <Icon name="warning" className="warning" label={t.doubts[file.doubt]} />}
      <span className="file-line-tags muted small">{tags.filter(Boolean).join(" · ")}</span>{" "}
      {file.added + file.removed > 0 && <DiffStat diff={file} />}
    </span>
  );
}

/** Why a file is undone only if the user says so. */
export function Doubt({ file }: { file: FileChange }): ReactNode {
  const t = useMessages();
  return (
    <span className="doubt small">
      {file.doubt && t.doubtReasons[file.doubt]}
      {file.doubt === "uncertain" && (
        <code className="truncate" title={file.command}>
          {file.command}
        </code>
      )}
    </span>
  );
}

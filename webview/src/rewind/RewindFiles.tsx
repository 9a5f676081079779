import type { FileChange } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import { Doubt, FileLine } from "../changes/FileLine.tsx";
import { useMessages as useChangeMessages } from "../changes/messages.ts";
import { Button } from "../ui/Button.tsx";
import { Scroller } from "../ui/Scroller.tsx";
import { useMessages } from "./messages.ts";

const MOST_SHOWN = 200;

/** A tick is for the contents that the user saw, and lapses if the file changes. */
export function isTicked(ticked: FileChange[]): (file: FileChange) => boolean {
  const versions = new Map(ticked.map(({ path, version }) => [path, version]));
  return ({ path, version }) => versions.get(path) === version;
}

/** Those that need a decision come first. */
const rank = ({ doubt, opaque }: FileChange): number =>
  opaque === "huge" ? 2 : doubt === "conflict" ? 0 : doubt ? 1 : 3;

interface RewindFilesProps {
  files: FileChange[];
  cwd: string;
  /** The files with a doubt that the user wants undone all the same. */
  ticked: FileChange[];
  onTick(ticked: FileChange[]): void;
}

export function RewindFiles({ files, cwd, ticked, onTick }: RewindFilesProps): ReactNode {
  const t = useMessages();
  const changeTexts = useChangeMessages();
  const chosen = isTicked(ticked);
  const uncertain = files.filter(({ doubt, opaque }) => doubt === "uncertain" && opaque !== "huge");
  const shown = files.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_SHOWN);
  return (
    <>
      <Scroller label={t.files} className="rewind-files">
        {shown.map((file) => {
          const huge = file.opaque === "huge";
          return (
            <label key={file.path} className="choice">
              <input
                type="checkbox"
                checked={!huge && (!file.doubt || chosen(file))}
                disabled={huge || !file.doubt}
                onChange={({ target }) =>
                  onTick(target.checked ? [...ticked, file] : ticked.filter(({ path }) => path !== file.path))
                }
              />
              <span className="grow">
                <FileLine file={file} cwd={cwd} />
                {huge ? <small>{changeTexts.opaque.huge}</small> : file.doubt && <Doubt file={file} />}
              </span>
            </label>
          );
        })}
        {files.length > MOST_SHOWN && <p className="menu-label">{changeTexts.more(files.length - MOST_SHOWN)}</p>}
      </Scroller>
      {uncertain.length > 0 && (
        <Button variant="link" className="small" onClick={() => onTick([...ticked, ...uncertain])}>
          {t.tickUncertain(uncertain.length)}
        </Button>
      )}
    </>
  );
}

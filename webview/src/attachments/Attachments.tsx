import "./attachments.css";
import type { Attachment } from "@wavedeck/protocol";
import { type ReactNode, useMemo, useState } from "react";
import { formatBytes } from "../i18n/format.ts";
import { useQuery } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { Chip } from "../ui/Chip.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Icon } from "../ui/Icon.tsx";
import { baseName } from "../ui/paths.ts";
import { isImage } from "./upload.ts";

interface AttachmentProps {
  host: Host;
  attachment: Attachment;
}

export function FileChip({ path, onRemove }: { path: string; onRemove?: () => void }): ReactNode {
  const icon = <Icon name={path.endsWith("/") ? "folder" : "file"} className="muted" />;
  return <Chip picture={icon} name={baseName(path)} title={path} onRemove={onRemove} />;
}

export function AttachmentChip({ host, attachment, onRemove }: AttachmentProps & { onRemove?: () => void }): ReactNode {
  const source = useImageSource({ host, attachment });
  return (
    <Chip
      picture={
        source ? <img className="chip-image" src={source} alt="" /> : <Icon name="attachment" className="muted" />
      }
      name={attachment.name}
      title={`${attachment.name} · ${formatBytes(attachment.size)}`}
      onRemove={onRemove}
    />
  );
}

/** Images as thumbnails of a fixed size, so that loading one moves nothing; other files as chips. */
export function SentAttachment(props: AttachmentProps): ReactNode {
  return isImage(props.attachment.mediaType) ? <Thumbnail {...props} /> : <AttachmentChip {...props} />;
}

function Thumbnail(props: AttachmentProps): ReactNode {
  const { name } = props.attachment;
  const source = useImageSource(props);
  const [enlarged, setEnlarged] = useState(false);
  return (
    <>
      <button type="button" className="thumbnail" aria-label={name} title={name} onClick={() => setEnlarged(true)}>
        {source ? <img src={source} alt="" /> : <Icon name="image" className="muted" />}
      </button>
      {enlarged && (
        <Dialog title={name} className="image-dialog" onClose={() => setEnlarged(false)}>
          <img src={source} alt={name} />
        </Dialog>
      )}
    </>
  );
}

function useImageSource({ host, attachment: { id, mediaType } }: AttachmentProps): string | undefined {
  const { value } = useQuery(host, "attachment/get", isImage(mediaType) ? { id } : null);
  return useMemo(() => value && `data:${mediaType};base64,${value.base64}`, [value, mediaType]);
}

import { type DragEvent, type HTMLAttributes, useState } from "react";

/** Props that make an element take dropped files, which the browser would otherwise open in place of the page. */
export function useFileDrop(
  onFiles: (files: File[]) => void,
): HTMLAttributes<HTMLElement> & { "data-dropping": boolean } {
  const [dropping, setDropping] = useState(false);
  const claim = (event: DragEvent): boolean => {
    const hasFiles = event.dataTransfer.types.includes("Files");
    if (hasFiles) event.preventDefault();
    return hasFiles;
  };
  return {
    "data-dropping": dropping,
    onDragOver: (event) => setDropping(claim(event)),
    onDragLeave: () => setDropping(false),
    onDrop(event) {
      setDropping(false);
      if (claim(event)) onFiles([...event.dataTransfer.files]);
    },
  };
}

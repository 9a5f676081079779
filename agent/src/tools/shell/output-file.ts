import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { PRIVATE_FILE, PRIVATE_FOLDER, storageError } from "../../system/files.ts";

const LIMIT_MIB = 64;
const LIMIT = LIMIT_MIB * 1024 * 1024;

/** The whole of a long output. A short one never touches the disk. */
export class OutputFile {
  private readonly path: string;
  private readonly shortLength: number;
  private pending = "";
  private size = 0;
  private failure?: string;

  constructor(path: string, shortLength: number) {
    this.path = path;
    this.shortLength = shortLength;
  }

  append(text: string): void {
    if (this.failure || this.size > LIMIT) return;
    this.pending += text;
    if (this.size === 0 && this.pending.length <= this.shortLength) return;
    const bytes = Buffer.from(this.pending);
    this.pending = "";
    try {
      if (this.size === 0) mkdirSync(dirname(this.path), { recursive: true, mode: PRIVATE_FOLDER });
      // Waiting for the disk holds a fast command back, where a queue would grow.
      appendFileSync(this.path, bytes.subarray(0, LIMIT - this.size), { mode: PRIVATE_FILE });
      this.size += bytes.length;
    } catch (error) {
      this.failure = storageError("write", this.path, error).message;
    }
  }

  describe(): string {
    if (this.failure) return `They were not kept. ${this.failure}`;
    return `${this.size > LIMIT ? `The first ${LIMIT_MIB} MiB of the output are` : "The whole output is"} in ${this.path}`;
  }
}

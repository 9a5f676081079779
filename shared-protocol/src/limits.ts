const MiB = 1024 * 1024;

export const PROTOCOL_VERSION = 1;

export const limits = {
  /** One JSON-RPC message, in UTF-16 units. */
  message: 32 * MiB,
  /** One stdio or WebSocket frame, in bytes: room for a whole message inside a channel's envelope. */
  frame: 128 * MiB,
  channels: 256,
  promptText: 4 * MiB,
  promptFiles: 100,
  attachmentBytes: 20 * MiB,
  /** Providers take 5 MB of base64 per image. */
  imageBytes: 3_750_000,
  title: 200,
  queue: 30,
  page: 500,
  searchText: 1000,
} as const;

export const imageTypes = ["image/png", "image/jpeg", "image/gif", "image/webp"] as const;

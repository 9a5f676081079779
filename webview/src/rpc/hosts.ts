import "vscode-jsonrpc/browser";
import { Host } from "./host.ts";
import { openSocket } from "./socket.ts";

export const localHost = new Host("local", openSocket);

export const hosts: readonly Host[] = [localHost];

import "vscode-jsonrpc/browser";
import { ide } from "../ide/ide.ts";
import { bridgeTransport } from "./bridge.ts";
import { Host } from "./host.ts";
import { openSocket } from "./socket.ts";

export const localHost = new Host(null, ide ? bridgeTransport(ide) : openSocket, ide?.view);

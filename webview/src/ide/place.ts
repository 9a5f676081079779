import { createContext } from "react";
import type { Host } from "../rpc/host.ts";
import { localHost } from "../rpc/hosts.ts";

/**
 * Where the paths and commands of what is being drawn belong. Without a folder only absolute paths mean anything,
 * and under null nothing does.
 */
export const PlaceContext = createContext<{ host: Host; cwd?: string } | null>({ host: localHost });

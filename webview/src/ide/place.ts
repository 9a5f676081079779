import { createContext } from "react";
import type { Host } from "../rpc/host.ts";

/**
 * Where the paths and commands of what is being drawn belong. Without a folder only absolute paths mean anything,
 * and under null nothing does.
 */
export const PlaceContext = createContext<{ host: Host; cwd?: string } | null>(null);

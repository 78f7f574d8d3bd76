import { Flamework } from "@flamework/core";

Flamework.addPaths("src/server/services");
Flamework.ignite();

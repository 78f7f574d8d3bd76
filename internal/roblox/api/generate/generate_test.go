package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestClassTable(t *testing.T) {
	const forScripts = `interface CreatableInstances {
    Box: Box;
}
interface RBXObject {
    readonly _nominal_Object: unique symbol;
}
/**
 * A box; it holds things (mostly.
 * @deprecated
 */
interface Box<T extends Callback = Callback> extends RBXObject {
    /**
     * - **Tags**: Hidden, NotReplicated
     */
    readonly Lid: Box | undefined;
    get Kind(): Enum.Kind;
    /**
     * - **Tags**: Yields
     */
    Open(this: Box, how: CastsToEnum<Enum.Kind>): {
        Done: boolean;
    };
    Open(this: Box, how: string, then: (a: number, b: number) => void): void;
    readonly Opened: RBXScriptSignal<(at: Vector3, ...rest: Array<unknown>) => void>;
    OnShake: ((hard?: boolean) => void) | undefined;
}
`
	const forPlugins = `interface Box extends RBXObject {
    set Kind(value: Enum.Kind);
    "Ink Color": Color3;
}
/**
 * - **Tags**: Service
 */
interface Shelf extends RBXObject {
}
`
	const want = `
Box <Object creatable deprecated
	property Ink+Color Color3 plugin
	property Kind Enum.Kind plugin-write
	property Lid &Box readonly local
	callback OnShake
	method Open yields
	event Opened

Object

Shelf <Object service plugin
`
	if diff := cmp.Diff(want, classTable(forScripts, forPlugins)); diff != "" {
		t.Error(diff)
	}
}

func TestEnumTable(t *testing.T) {
	const declarations = `declare namespace Enum {
    export namespace Kind {
        export interface New extends globalThis.EnumItem {
            Name: "New";
            Value: -1;
        }
        export const New: New;
        export const Old: New;
    }
}
`
	if diff := cmp.Diff("\nKind\n\tNew -1\n\tOld New\n", enumTable(declarations)); diff != "" {
		t.Error(diff)
	}
}

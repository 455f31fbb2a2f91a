// Tests of docs/PRD/boarding.md.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { board } from "./board.mjs";

describe("the departure board", () => {
  // AC-001-1
  for (const minutes of [0, 15]) {
    it(`says Boarding ${minutes} minutes ahead`, () => {
      assert.deepEqual(board([{ to: "Skerry", minutes }]), ["Skerry: Boarding"]);
    });
  }

  it("drops a ferry that has left (AC-001-2)", () => {
    assert.deepEqual(board([{ to: "Skerry", minutes: -1 }]), []);
  });
});

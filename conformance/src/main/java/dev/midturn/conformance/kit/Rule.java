package dev.midturn.conformance.kit;

/** The rules of docs/input-rules.md. */
public enum Rule {
  A1,
  A2,
  A3,
  A4,
  A5,
  A6,
  A7,
  D1,
  D2,
  D3,
  D4,
  D5,
  D6,
  D7,
  D8,
  D9,
  D10,
  S1,
  S2,
  S3,
  S4,
  S5,
  S6,
  S7,
  S8
}

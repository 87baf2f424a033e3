package dev.midturn.it.model;

import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.support.Wait;
import okhttp3.HttpUrl;

/** Plays the person who reads the address of a sign-in from the screen. */
final class SignInPage {
  private SignInPage() {}

  static HttpUrl shownBy(Child midturn) {
    Wait.until(
        "the sign-in's address", () -> midturn.output().contains("Paste that page's address"));
    return HttpUrl.get(
        midturn.output().lines().filter(line -> line.startsWith("http")).findFirst().orElseThrow());
  }
}

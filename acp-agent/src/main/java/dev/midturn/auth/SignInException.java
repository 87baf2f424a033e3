package dev.midturn.auth;

import java.io.IOException;

/** The sign-in is missing or was refused, so trying again cannot help. The message has no token. */
public final class SignInException extends IOException {
  SignInException(String message) {
    super(message);
  }
}

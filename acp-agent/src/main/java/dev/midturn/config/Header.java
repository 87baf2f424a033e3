package dev.midturn.config;

/** An HTTP header that the user adds to one model's requests. */
public record Header(String name, String value) {
  /** Whether its name suggests that it holds a credential. */
  public boolean isSecret() {
    return name.matches("(?i).*(auth|key|token|secret|cookie).*");
  }

  /** The value without a scheme such as {@code Bearer}. */
  public String credential() {
    return value.substring(value.lastIndexOf(' ') + 1);
  }

  @Override
  public String toString() {
    return name;
  }
}

package dev.midturn.conformance.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;

/** midturn's database, seen from outside as any SQLite file. */
public record StoreFile(Path path) {
  public static StoreFile of(Stage stage) {
    Stream<Path> files = Stage.walk(stage.home()).stream();
    return new StoreFile(
        files.filter(file -> file.endsWith("midturn.db")).findFirst().orElseThrow());
  }

  /** Runs a pragma, and gives the first value of its result if it has one. */
  @CanIgnoreReturnValue
  public String pragma(String pragma) {
    return run("PRAGMA " + pragma);
  }

  /** The same, for any statement. */
  @CanIgnoreReturnValue
  public String run(String sql) {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + path);
        Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return "";
      }
      try (ResultSet rows = statement.getResultSet()) {
        return rows.next() ? rows.getString(1) : "";
      }
    } catch (SQLException e) {
      throw new AssertionError(sql + " failed: " + e.getMessage(), e);
    }
  }

  public void assertIntact() {
    assertThat(pragma("integrity_check")).as("SQLite's integrity check").isEqualTo("ok");
  }
}

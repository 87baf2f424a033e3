package dev.midturn.store;

import dev.midturn.protocol.json.Id;
import dev.midturn.protocol.json.Json;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** One connection with its prepared statements. It is not thread-safe. */
final class Database implements AutoCloseable {
  private static final Duration WAIT_FOR_OTHER_WRITERS = Duration.ofSeconds(5);

  @FunctionalInterface
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  static final class Failure extends RuntimeException {
    private final int code;

    private Failure(SQLException cause) {
      super(cause.getMessage(), cause);
      this.code = cause.getErrorCode();
    }

    boolean isDamage() {
      return code == SQLiteErrorCode.SQLITE_CORRUPT.code
          || code == SQLiteErrorCode.SQLITE_NOTADB.code;
    }
  }

  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();

  private boolean syncing = true;

  Database(Path file) {
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout((int) WAIT_FOR_OTHER_WRITERS.toMillis());
    config.setGetGeneratedKeys(false);
    try {
      // As a URI, because the driver reads a '?' in a plain path as the start of its options.
      connection = config.createConnection("jdbc:sqlite:" + file.toUri().toASCIIString());
    } catch (SQLException e) {
      throw new Failure(e);
    }
  }

  <T> T transact(String begin, Supplier<T> work) {
    update(begin);
    try {
      T result = work.get();
      update("COMMIT");
      return result;
    } catch (RuntimeException | Error e) {
      try {
        script("ROLLBACK");
      } catch (Failure alreadyRolledBack) {
        e.addSuppressed(alreadyRolledBack);
      }
      throw e;
    }
  }

  /** Whether commits wait for the disk from now on. Only between transactions. */
  void setSyncing(boolean wanted) {
    if (wanted != syncing) {
      script("PRAGMA synchronous = " + (wanted ? "FULL" : "NORMAL"));
      syncing = wanted;
    }
  }

  /** Runs statements that have no parameters and are not worth keeping. */
  void script(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    } catch (SQLException e) {
      throw new Failure(e);
    }
  }

  void update(String sql, @Nullable Object... parameters) {
    try {
      PreparedStatement statement = prepare(sql, parameters);
      statement.executeUpdate();
      statement.clearParameters(); // Or the last large message would stay in memory.
    } catch (SQLException e) {
      throw failed(sql, e);
    }
  }

  <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... parameters) {
    return queryWhile(sql, () -> true, reader, parameters);
  }

  <T> List<T> queryWhile(
      String sql, BooleanSupplier wantsMore, RowReader<T> reader, @Nullable Object... parameters) {
    try {
      PreparedStatement statement = prepare(sql, parameters);
      List<T> results = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (wantsMore.getAsBoolean() && rows.next()) {
          results.add(reader.read(rows));
        }
      }
      statement.clearParameters();
      return results;
    } catch (SQLException e) {
      throw failed(sql, e);
    }
  }

  <T> Optional<T> first(String sql, RowReader<T> reader, @Nullable Object... parameters) {
    List<T> rows = query(sql, reader, parameters);
    return rows.isEmpty() ? Optional.empty() : Optional.of(rows.get(0));
  }

  /** The single number that {@code sql} selects, or 0 for NULL. */
  long number(String sql, @Nullable Object... parameters) {
    return query(sql, row -> row.getLong(1), parameters).get(0);
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new Failure(e);
    }
  }

  private PreparedStatement prepare(String sql, @Nullable Object[] parameters) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      // The plus hides each parameter from SQLite's planner, which might otherwise compile the
      // statement anew for each value.
      statement = connection.prepareStatement(sql.replace("?", "+?"));
      statements.put(sql, statement);
    }
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, column(parameters[i]));
    }
    return statement;
  }

  private static @Nullable Object column(@Nullable Object value) {
    if (value instanceof Id id) {
      return id.value();
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value instanceof Record) {
      return Json.write(value);
    } else if (value instanceof Instant instant) {
      return instant.toEpochMilli();
    }
    return value instanceof Path path ? path.toString() : value;
  }

  /** The driver may have finalised a statement that failed, so it is not used again. */
  private Failure failed(String sql, SQLException cause) {
    try (PreparedStatement spoilt = statements.remove(sql)) {
      return new Failure(cause);
    } catch (SQLException sameAgain) {
      return new Failure(cause);
    }
  }
}

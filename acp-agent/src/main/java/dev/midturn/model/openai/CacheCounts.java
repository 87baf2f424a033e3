package dev.midturn.model.openai;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.annotations.SerializedName;
import dev.midturn.port.Usage;
import org.jspecify.annotations.Nullable;

/** How many of a prompt's tokens were read from or written to the cache, in both OpenAI APIs. */
record CacheCounts(
    @SerializedName("cached_tokens") @Nullable Long read,
    @SerializedName("cache_write_tokens") @Nullable Long written) {
  static Usage usage(long input, long output, @Nullable CacheCounts cache) {
    return cache == null
        ? new Usage(input, output, 0, 0)
        : new Usage(
            input,
            output,
            requireNonNullElse(cache.read(), 0L),
            requireNonNullElse(cache.written(), 0L));
  }
}

package dev.midturn.model.request;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.midturn.model.format.UserText;
import dev.midturn.model.format.Wire;
import dev.midturn.port.Effort;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a model is known to refuse. History cannot change, so what it refuses there is left out of
 * its requests: otherwise one screenshot or one bad tool would make every later request fail.
 */
public record Restrictions(Wire wire, boolean takesImages, int maxTools, Set<Refused> refused) {
  /**
   * Images and responses are known by their hashes, so that those of a closed session can be freed.
   */
  public sealed interface Refused {
    record Image(int hash) implements Refused {}

    /** A response whose signatures no longer hold, as after a compaction. */
    record Signatures(int hash) implements Refused {}

    record Tool(String name) implements Refused {}

    record Level(Effort effort) implements Refused {}
  }

  /** What to try next, and what the user should know of it. */
  public record Update(Restrictions restrictions, @Nullable String notice) {}

  private static final Pattern STALE_STATE =
      Pattern.compile(
          "(?i)invalid `?(signature|data)`? in|thinking`? blocks .*cannot be modified|invalid_encrypted_content"
              + "|item with id '\\w+' not found|was provided without its required|corrupted thought signature|thought signature is not valid");
  private static final Pattern EFFORT =
      Pattern.compile(
          "(?i)effort|output_config|thinking.?level|think value|not support thinking|thinking.type.disabled|thinking.?budget|budget 0");
  private static final Pattern TOOL_COUNT =
      Pattern.compile(
          "(?i)tools.*?(?:maximum (?:length|number of items is|of)|at most) (\\d{2,5})");
  private static final Pattern IMAGES =
      Pattern.compile("(?i)image|vision|multi-?modal|content.* must be a string");

  public static Restrictions none(Wire wire, boolean takesImages) {
    return new Restrictions(wire, takesImages, wire.maxTools(), Set.of());
  }

  /**
   * The restrictions to retry with. Empty if no change to {@code sent} would fix the {@code
   * complaint}.
   */
  public Optional<Update> from(String complaint, Model.Request sent, String model) {
    Matcher count = TOOL_COUNT.matcher(complaint);
    String tool = OfferedTools.of(sent.tools(), this).blamedBy(complaint);
    Wire adapted = wire.adaptedTo(complaint);
    Effort effort = effortFor(sent.effort());
    if (count.find() && Integer.parseInt(count.group(1)) < maxTools) {
      return update(
          new Restrictions(wire, takesImages, Integer.parseInt(count.group(1)), refused), null);
    } else if (tool != null) {
      return update(
          refusing(List.of(new Refused.Tool(tool))), "Going on without the tool " + tool + ".");
    } else if (STALE_STATE.matcher(complaint).find()) {
      List<Refused.Signatures> responses =
          sent.messages().stream()
              .filter(Message.Assistant.class::isInstance)
              .map(response -> new Refused.Signatures(response.hashCode()))
              .toList();
      return update(refusing(responses), null);
    } else if (!adapted.equals(wire)) {
      return update(new Restrictions(adapted, takesImages, maxTools, refused), null);
    } else if (effort != null
        && EFFORT.matcher(complaint).find()
        && !complaint.contains("/v1/responses")) {
      Restrictions next = refusing(List.of(new Refused.Level(effort)));
      Effort instead = next.effortFor(effort);
      return update(
          next,
          instead == null
              ? "Going on with the provider's default effort."
              : "Going on with the effort " + Json.nameOf(instead) + ".");
    } else if (takesImages && IMAGES.matcher(complaint).find()) {
      List<Refused.Image> images =
          suspectImages(sent.messages(), model).stream()
              .map(image -> new Refused.Image(image.hashCode()))
              .toList();
      return update(
          refusing(images),
          images.size() == 1
              ? "Going on without that image."
              : "Going on without " + images.size() + " images.");
    }
    return Optional.empty();
  }

  /** {@code wanted}, or else the nearest level that more models have. Null to send none. */
  @Nullable Effort effortFor(@Nullable Effort wanted) {
    if (wanted == null || !refused.contains(new Refused.Level(wanted))) {
      return wanted;
    }
    return effortFor(
        switch (wanted) {
          case NONE -> Effort.MINIMAL;
          case MINIMAL -> Effort.LOW;
          case MAX -> Effort.XHIGH;
          case XHIGH -> Effort.HIGH;
          case LOW, MEDIUM, HIGH -> null;
        });
  }

  boolean refuses(ContentBlock.Image image) {
    return !takesImages
        || (!refused.isEmpty() && refused.contains(new Refused.Image(image.hashCode())));
  }

  boolean isStale(Message.Assistant response) {
    return !refused.isEmpty() && refused.contains(new Refused.Signatures(response.hashCode()));
  }

  /**
   * The images to leave out: those that are broken, else those that the model has not accepted
   * before, else all.
   */
  private List<ContentBlock.Image> suspectImages(List<Message> messages, String model) {
    List<ContentBlock.Image> all = new ArrayList<>();
    int taken = 0;
    for (Message message : messages) {
      if (message instanceof Message.Assistant response) {
        taken = model.equals(response.author()) ? all.size() : taken;
      } else {
        all.addAll(
            message instanceof Message.Result result
                ? result.images()
                : UserText.images((Message.User) message));
        all.removeIf(this::refuses);
      }
    }
    List<ContentBlock.Image> broken = all.stream().filter(Images::isBroken).toList();
    return !broken.isEmpty() ? broken : taken < all.size() ? all.subList(taken, all.size()) : all;
  }

  private Restrictions refusing(List<? extends Refused> more) {
    Set<Refused> all = Stream.concat(refused.stream(), more.stream()).collect(toUnmodifiableSet());
    return new Restrictions(wire, takesImages, maxTools, all);
  }

  private Optional<Update> update(Restrictions next, @Nullable String notice) {
    return next.equals(this) ? Optional.empty() : Optional.of(new Update(next, notice));
  }
}

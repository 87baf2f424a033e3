package dev.midturn;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysFalse;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.midturn.session.Event;
import dev.midturn.session.Subscription;
import dev.midturn.session.ToolRow;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The lines of docs/architecture.md. */
class LayersTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/dev/midturn/conformance/"))
          .importPackages("dev.midturn");

  private static final List<String> CORE =
      List.of("concurrent", "port", "history", "inbox", "journal", "session");
  private static final List<String> ADAPTERS =
      List.of("store", "checkpoint", "git", "io", "net", "model", "tool", "auth", "config");

  private static final List<String> FRONTS =
      List.of(
          "front.acp",
          "front.server",
          "front.web",
          "front.remote",
          "front.headless",
          "front.terminal",
          "front.demo");

  /**
   * The journal also knows the events that it stores, which the Java API has in {@code session}.
   */
  @Test
  void eachCoreLayerKnowsOnlyThoseBelowItAndAcpsVocabulary() {
    for (int layer = 0; layer < CORE.size(); layer++) {
      Stream<String> allowed =
          Stream.concat(
              CORE.subList(0, layer + 1).stream(),
              Stream.of("protocol.content", "protocol.id", "protocol.json"));
      classes()
          .that()
          .resideInAnyPackage(packages(Stream.of(CORE.get(layer))))
          .should()
          .onlyDependOnClassesThat(
              resideInAnyPackage(packages(allowed))
                  .or(
                      resideInAnyPackage(
                          "java..",
                          "org.jspecify..",
                          "com.google.errorprone..",
                          "com.google.gson.."))
                  .or(
                      CORE.get(layer).equals("journal")
                          ? belongToAnyOf(Event.class, Subscription.class, ToolRow.class)
                          : alwaysFalse()))
          .check(CODE);
    }
  }

  @Test
  void frontsDoNotKnowEachOtherButTheServerMountsAcpAndThePage() {
    for (String front : FRONTS) {
      Stream<String> others =
          FRONTS.stream()
              .filter(
                  other ->
                      !other.equals(front)
                          && !(front.equals("front.server")
                              && List.of("front.acp", "front.web").contains(other)));
      noClasses()
          .that()
          .resideInAnyPackage(packages(Stream.of(front)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(others))
          .check(CODE);
    }
  }

  @Test
  void frontsReachModelsToolsAndTheStoreOnlyThroughASession() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.midturn.front..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(Stream.of("store", "model", "tool")))
        .check(CODE);
  }

  @Test
  void adaptersKnowNoFront() {
    noClasses()
        .that()
        .resideInAnyPackage(packages(ADAPTERS.stream()))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.midturn.front..")
        .check(CODE);
  }

  @Test
  void nothingKnowsTheCommandLine() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.midturn.cli")
        .should()
        .dependOnClassesThat(resideInAPackage("dev.midturn.cli"))
        .check(CODE);
  }

  /** Its JVM has only midturn's own classes when they are not in one jar with the libraries. */
  @Test
  void theSandboxsBridgeNeedsNoLibrary() {
    classes()
        .that()
        .haveNameMatching(".*\\.(network\\.(Bridge|Connection|Listener|Loopback)|Daemons)\\b.*")
        .should()
        .onlyDependOnClassesThat(
            resideInAnyPackage(
                "java..", "dev.midturn..", "org.jspecify..", "com.google.errorprone.."))
        .check(CODE);
  }

  @Test
  void staticFieldsAreFinal() {
    fields().that().areStatic().should().beFinal().check(CODE);
  }

  private static String[] packages(Stream<String> names) {
    return names.map(name -> "dev.midturn." + name + "..").toArray(String[]::new);
  }

  @ParameterizedTest
  @CsvSource({
    "session.Session, session.*..",
    "front.acp.Front, front.acp.view..",
    "front.remote.RemoteAgent, front.remote.*.."
  })
  void partsDoNotKnowTheClassThatPutsThemTogether(String whole, String parts) {
    noClasses()
        .that()
        .resideInAPackage("dev.midturn." + parts)
        .should()
        .dependOnClassesThat()
        .haveFullyQualifiedName("dev.midturn." + whole)
        .check(CODE);
  }
}

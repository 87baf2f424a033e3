package dev.midturn.conformance.kit;

import dev.midturn.conformance.kit.Outcome.Verdict;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** The outcomes of one run, for people and for CI. */
public record Report(List<Outcome> outcomes) {
  /** One scenario's line, with the reason and the frames if it failed. */
  public static String describe(Outcome outcome) {
    String line =
        String.format(
            "%-4s%-12s%s",
            outcome.scenario().rule(), outcome.verdict(), outcome.scenario().title());
    return switch (outcome.verdict()) {
      case PASS -> line;
      case NOT_OFFERED -> line + ": " + outcome.detail();
      case FAIL ->
          line + "\n" + printable(outcome.detail() + "\n" + outcome.transcript()).indent(6);
    };
  }

  public long count(Verdict verdict) {
    return outcomes.stream().filter(outcome -> outcome.verdict() == verdict).count();
  }

  /** The rules under each verdict, then the count of scenarios. */
  public String summary() {
    Map<Rule, Verdict> rules = new EnumMap<>(Rule.class);
    for (Outcome outcome : outcomes) {
      rules.merge(
          outcome.scenario().rule(), outcome.verdict(), (a, b) -> a.compareTo(b) > 0 ? a : b);
    }
    StringBuilder text = new StringBuilder();
    for (Verdict verdict : List.of(Verdict.PASS, Verdict.FAIL, Verdict.NOT_OFFERED)) {
      List<String> names =
          rules.keySet().stream()
              .filter(rule -> rules.get(rule) == verdict)
              .map(Rule::name)
              .toList();
      text.append(
          String.format(
              "%-13s%s\n", verdict + ":", names.isEmpty() ? "none" : String.join(" ", names)));
    }
    return text
        + String.format(
            "%d passed, %d failed, %d skipped",
            count(Verdict.PASS), count(Verdict.FAIL), count(Verdict.NOT_OFFERED));
  }

  /** Writes JUnit XML, in which a rule is a class and "not offered" is skipped. */
  public void writeJUnit(Path file) throws IOException {
    try (Writer writer = Files.newBufferedWriter(file)) {
      XMLStreamWriter xml = XMLOutputFactory.newFactory().createXMLStreamWriter(writer);
      xml.writeStartDocument("UTF-8", "1.0");
      xml.writeStartElement("testsuite");
      xml.writeAttribute("name", "midturn-conformance");
      xml.writeAttribute("tests", Integer.toString(outcomes.size()));
      xml.writeAttribute("failures", Long.toString(count(Verdict.FAIL)));
      xml.writeAttribute("skipped", Long.toString(count(Verdict.NOT_OFFERED)));
      for (Outcome outcome : outcomes) {
        writeCase(xml, outcome);
      }
      xml.writeEndDocument();
      xml.close();
    } catch (XMLStreamException e) {
      throw new IOException(e);
    }
  }

  private static void writeCase(XMLStreamWriter xml, Outcome outcome) throws XMLStreamException {
    xml.writeStartElement("testcase");
    xml.writeAttribute("classname", outcome.scenario().rule().name());
    xml.writeAttribute("name", outcome.scenario().title());
    xml.writeAttribute("time", Double.toString(outcome.took().toMillis() / 1000.0));
    if (outcome.verdict() != Verdict.PASS) {
      xml.writeStartElement(outcome.verdict() == Verdict.FAIL ? "failure" : "skipped");
      xml.writeAttribute("message", printable(outcome.detail()));
      xml.writeCharacters(printable(outcome.transcript()));
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }

  /** An agent's output may hold control characters, which suit neither a terminal nor XML. */
  private static String printable(String text) {
    return text.replaceAll("[\\p{Cc}&&[^\n\t]]", "?");
  }
}

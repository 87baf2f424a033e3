package dev.midturn.protocol.json;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The value of the {@link Tagged} field that selects this record. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Tag {
  /** Selects the record when the tag is absent or unknown. Such a record is written untagged. */
  String DEFAULT = "";

  String value();
}

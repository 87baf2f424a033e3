package dev.midturn.protocol.rpc;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives a method its name in JSON-RPC. The method takes one record. If it is {@code void} it is a
 * notification; otherwise it is a request, and returns a {@code CompletableFuture} of a record.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface RpcMethod {
  String value();
}

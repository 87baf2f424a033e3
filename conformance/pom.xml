<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.midturn</groupId>
    <artifactId>midturn</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>conformance</artifactId>
  <description>Black-box scenarios, the scripted model server, crash runs and the benchmark.</description>

  <dependencies>
    <dependency>
      <groupId>dev.midturn</groupId>
      <artifactId>acp-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
  </dependencies>
</project>

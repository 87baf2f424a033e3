<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.midturn</groupId>
    <artifactId>midturn</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>linker</artifactId>
  <description>A build step that does to midturn's jar what the JVM would otherwise do at each start.</description>

  <dependencies>
    <dependency>
      <groupId>dev.midturn</groupId>
      <artifactId>acp-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
      <version>${asm.version}</version>
    </dependency>
  </dependencies>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.ringcache</groupId>
    <artifactId>ringcache</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>coordinator-service</artifactId>
  <description>The coordinator: jobs, the REST API, ring metrics and housekeeping, off the read path.</description>

  <dependencies>
    <dependency>
      <groupId>io.ringcache</groupId>
      <artifactId>service-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>io.quarkiverse.amazonservices</groupId>
      <artifactId>quarkus-amazon-s3</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>io.quarkus</groupId>
        <artifactId>quarkus-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>

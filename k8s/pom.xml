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

  <artifactId>operator</artifactId>
  <description>The Kubernetes operator.</description>

  <dependencies>
    <!-- For the properties and the cluster secret. The operator reaches a cluster by REST alone. -->
    <dependency>
      <groupId>io.ringcache</groupId>
      <artifactId>ring-lib</artifactId>
      <exclusions>
        <exclusion>
          <groupId>io.etcd</groupId>
          <artifactId>jetcd-core</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- No BOM is imported, because Maven would fetch it for a build of any module. -->
    <dependency>
      <groupId>io.quarkiverse.operatorsdk</groupId>
      <artifactId>quarkus-operator-sdk</artifactId>
      <version>7.7.0</version>
      <exclusions>
        <!-- A conditional dependency that generates charts. Ours is written by hand. -->
        <exclusion>
          <groupId>io.quarkiverse.operatorsdk</groupId>
          <artifactId>quarkus-operator-sdk-helm</artifactId>
        </exclusion>
      </exclusions>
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

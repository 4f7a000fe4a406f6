package io.ringcache;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.ringcache.harness.Checkout;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Reads the other modules' compiled classes, so it needs a build of the whole project. */
class ArchitectureTest {
  private static final List<String> LIBRARIES =
      List.of("ring-lib", "cache-client", "cluster-admin");
  private static final List<String> PROGRAMS =
      List.of("service-runtime", "worker-service", "coordinator-service", "cli");

  private static JavaClasses all;

  @BeforeAll
  static void importAll() {
    all = classesOf(Stream.concat(LIBRARIES.stream(), PROGRAMS.stream()));
  }

  @Test
  void theLibrariesDoNotUseQuarkus() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.quarkus..", "io.quarkiverse..")
        .check(classesOf(LIBRARIES.stream()));
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.ringcache.(**)").should().beFreeOfCycles().check(all);
  }

  @Test
  void onlyOnePackageUsesJetcd() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.ringcache.etcd")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.etcd..")
        .check(all);
  }

  private static JavaClasses classesOf(Stream<String> modules) {
    List<Path> folders =
        modules.map(module -> Checkout.root().resolve(module + "/target/classes")).toList();
    assertThat(folders).allSatisfy(folder -> assertThat(folder.resolve("io")).isDirectory());
    return new ClassFileImporter().importPaths(folders);
  }
}

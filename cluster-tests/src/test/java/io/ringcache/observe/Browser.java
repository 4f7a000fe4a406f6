package io.ringcache.observe;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Checkout;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Debian's headless Chromium, which can reach nothing but loopback. */
final class Browser implements AutoCloseable {
  private final ChromeDriver driver;

  Browser(Sandbox sandbox) {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary("/usr/bin/chromium")
            .addArguments(
                "--headless",
                "--no-sandbox",
                "--disable-background-networking",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + sandbox.folder("chromium"));
    options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(Path.of("/usr/bin/chromedriver").toFile())
                .build(),
            options);
    look(1200, "light");
  }

  void open(URI page) {
    driver.get(page.toString());
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  WebElement focused() {
    return driver.switchTo().activeElement();
  }

  Object evaluate(String expression) {
    return driver.executeScript("return " + expression);
  }

  /** In one step, since the page replaces its rows as it updates. */
  String text(String selector) {
    return (String)
        driver.executeScript(
            "return document.querySelector(arguments[0])?.innerText ?? ''", selector);
  }

  void awaitText(String selector, String pattern) {
    Waiting.await(selector)
        .pollInterval(Duration.ofMillis(200))
        .untilAsserted(() -> assertThat(text(selector)).containsPattern(pattern));
  }

  List<String> consoleMessages() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  /**
   * Saves the whole page in cluster-tests/target/screenshots, and checks that it fits the width.
   */
  void photograph(String name, int width, String scheme) throws IOException {
    look(width, scheme);
    resize(width, ((Number) evaluate("document.body.offsetHeight")).intValue());
    Path folder =
        Files.createDirectories(Checkout.root().resolve("cluster-tests/target/screenshots"));
    Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    assertThat(((Number) evaluate("document.documentElement.scrollWidth")).intValue())
        .isLessThanOrEqualTo(width);
  }

  private void look(int width, String scheme) {
    resize(width, 900);
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  private void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", width < 600));
  }

  @Override
  public void close() {
    driver.quit();
  }
}

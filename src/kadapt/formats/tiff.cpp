#include <fmt/core.h>
#include <tiffio.h>

#include <array>
#include <cstdio>
#include <cstring>

#include "kadapt/core/errors.hpp"
#include "kadapt/core/limits.hpp"
#include "kadapt/formats/binary_table.hpp"
#include "kadapt/formats/frames.hpp"

namespace kadapt {
namespace {

thread_local std::array<char, 256> tiff_error;

void keep_tiff_error(const char* /*module*/, const char* format, va_list arguments) {
  std::vsnprintf(tiff_error.data(), tiff_error.size(), format, arguments);
}

class TiffFrames final : public Frames {
 public:
  explicit TiffFrames(const std::string& path) : file_(path), tiff_(nullptr, TIFFClose) {
    TIFFSetWarningHandler(nullptr);
    TIFFSetErrorHandler(keep_tiff_error);
    tiff_error[0] = 0;
    tiff_.reset(TIFFOpen(path.c_str(), "rm"));
    if (!tiff_) file_.fail(tiff_error.data());
    count_ = TIFFNumberOfDirectories(tiff_.get());
    if (tiff_error[0] != 0)
      file_.fail(std::string("it is cut short or damaged: ") + tiff_error.data());
    shape_ = page_shape();
    if (double(shape_[0]) * double(shape_[1]) > double(limits::kCells))
      file_.fail(fmt::format("a page has more than the limit of {} pixels", limits::kCells));
    // ImageJ stores a stack of over 4 GB behind a single page, which libtiff cannot follow.
    if (char* text = nullptr; TIFFGetField(tiff_.get(), TIFFTAG_IMAGEDESCRIPTION, &text) != 0 &&
                              std::strncmp(text, "ImageJ", 6) == 0) {
      const char* images = std::strstr(text, "images=");
      if (images != nullptr && std::strtol(images + 7, nullptr, 10) > count_)
        file_.fail("ImageJ lists more images than it has pages; save it as BigTIFF");
    }
  }

  void read(std::vector<double>& samples) override {
    if (page_++ > 0 && TIFFReadDirectory(tiff_.get()) == 0) fail(tiff_error.data());
    if (page_shape() != shape_) fail("its size differs from that of the first page");
    if (tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) != 1)
      fail("it has colour channels; save one channel in grey");
    const auto format = tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const auto bits = tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const char kind = format == SAMPLEFORMAT_IEEEFP ? 'f' : format == SAMPLEFORMAT_INT ? 'i' : 'u';
    const Decoder decode = find_decoder({.kind = kind, .bytes = bits / 8});
    if (decode == nullptr || bits % 8 != 0 || format > SAMPLEFORMAT_VOID)
      fail(fmt::format("its {}-bit samples cannot be read", bits));

    // A strip is a tile as wide as the page.
    const auto [height, width] = std::pair(shape_[0], shape_[1]);
    const bool tiled = TIFFIsTiled(tiff_.get()) != 0;
    const Index down = tiled ? tag<std::uint32_t>(TIFFTAG_TILELENGTH)
                             : std::min<Index>(tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), height);
    const Index across = tiled ? tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
    if (down < 1 || across < 1 || double(down) * double(across) > double(limits::kCells))
      fail("its tiles have a bad size");
    buffer_.resize(down * across * bits / 8);
    const std::size_t start = samples.size();
    for (Index top = 0, tile = 0; top < height; top += down) {
      const Index rows = std::min(down, height - top);
      for (Index left = 0; left < width; left += across, ++tile) {
        const auto fetch = tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
        if (fetch(tiff_.get(), tile, buffer_.data(), std::ssize(buffer_)) <
            rows * across * bits / 8)
          fail(tiff_error.data());
        samples.resize(start + (top + rows) * width);
        for (Index i = 0; i < rows; ++i) {
          for (Index j = 0; j < std::min(across, width - left); ++j)
            samples[start + (top + i) * width + left + j] =
                decode(&buffer_[(i * across + j) * bits / 8]);
        }
      }
    }
  }

 private:
  template <class T>
  T tag(std::uint32_t name) const {
    T value{};
    TIFFGetFieldDefaulted(tiff_.get(), name, &value);
    return value;
  }
  std::vector<Index> page_shape() const {
    return {tag<std::uint32_t>(TIFFTAG_IMAGELENGTH), tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH)};
  }
  [[noreturn]] void fail(std::string_view cause) const {
    file_.fail(fmt::format("page {}: {}", page_, cause));
  }

  InputFile file_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_;
  std::vector<char> buffer_;
  Index page_ = 0;
};

}  // namespace

std::unique_ptr<Frames> open_tiff(const std::string& path) {
  return std::make_unique<TiffFrames>(path);
}

}  // namespace kadapt

// XML, through Expat.
#include <expat.h>
#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <new>

#include "core/progress.hpp"
#include "io/elements.hpp"
#include "io/text_encoding.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

class XmlWalk {
 public:
  XmlWalk(const Input& input, const ElementVisitor& visitor)
      : input_(input), elements_(input, visitor) {
    if (!parser_) throw std::bad_alloc();
    // rrdtool declares Latin-1, whatever its legends are in.
    if (is_utf8(input.bytes())) XML_SetEncoding(parser_.get(), "UTF-8");
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* tag, const char** pairs) {
          guarded(self, [&](XmlWalk& walk) {
            walk.elements_.open(tag, walk.place(), pairs);
            walk.text_.clear();
          });
        },
        [](void* self, const char* /*tag*/) {
          guarded(self, [](XmlWalk& walk) {
            walk.elements_.close(trim(walk.text_), walk.place());
            walk.text_.clear();
          });
        });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
      guarded(self, [&](XmlWalk& walk) { walk.text_.append(text, size); });
    });
    XML_SetEntityDeclHandler(parser_.get(), [](void* self, auto... /*declaration*/) {
      guarded(self, [](const XmlWalk& walk) {
        walk.reject("declares an entity, which is not read; write its text in its place");
      });
    });
    // Each element would get a copy, however long the value is.
    XML_SetAttlistDeclHandler(
        parser_.get(), [](void* self, const char* /*tag*/, const char* /*name*/,
                          const char* /*type*/, const char* usual, int /*is_required*/) {
          if (usual == nullptr) return;
          guarded(self, [](const XmlWalk& walk) {
            walk.reject(
                "declares a default for an attribute, which is not read; write it on each element");
          });
        });
    // Under an outside DTD, Expat would drop an entity that it does not know.
    XML_SetSkippedEntityHandler(parser_.get(), [](void* self, auto... /*entity*/) {
      guarded(self, [](const XmlWalk& walk) {
        walk.reject("uses an entity from another file, which is not read; write out its text");
      });
    });
  }

  void run(const Context& context) {
    constexpr std::size_t piece_bytes = 1 << 20;
    for (std::string_view rest = input_.bytes(); !rest.empty(); check_stop(context)) {
      const std::string_view piece = rest.substr(0, piece_bytes);
      rest.remove_prefix(piece.size());
      const XML_Status status =
          XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), rest.empty());
      if (failure_) std::rethrow_exception(failure_);
      if (status != XML_STATUS_OK) reject_syntax(XML_GetErrorCode(parser_.get()));
      input_.let_go(piece);
    }
  }

 private:
  /// No exception may pass through Expat, which is C.
  template <class Work>
  static void guarded(void* self, const Work& work) {
    auto& walk = *static_cast<XmlWalk*>(self);
    try {
      if (!walk.failure_) work(walk);
    } catch (...) {
      walk.failure_ = std::current_exception();
      XML_StopParser(walk.parser_.get(), XML_FALSE);
    }
  }

  [[nodiscard]] const char* place() const {
    return input_.bytes().data() + std::clamp<XML_Index>(XML_GetCurrentByteIndex(parser_.get()), 0,
                                                         std::ssize(input_.bytes()));
  }

  [[noreturn]] void reject(std::string_view cause) const { input_.reject(place(), cause); }

  [[noreturn]] void reject_syntax(XML_Error error) const {
    const bool is_cut = error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN;
    reject(fmt::format("is not well-formed XML: {}; {}", XML_ErrorString(error),
                       is_cut ? "it is cut short, so copy or export it again"
                              : "correct it. In a name, write & as &amp; and < as &lt;"));
  }

  const Input& input_;
  OpenElements elements_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr),
                                                                  XML_ParserFree};
  std::exception_ptr failure_;
  std::string text_;
};

}  // namespace

void walk_xml(const Context& context, const Input& input, const ElementVisitor& visitor) {
  XmlWalk(input, visitor).run(context);
}

}  // namespace gapless
